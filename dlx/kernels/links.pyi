from typing import final

from dlx.kernels.kernel import Kernel

@final
class Links(Kernel): ...
