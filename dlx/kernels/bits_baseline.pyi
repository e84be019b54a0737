from typing import final

from dlx.kernels.kernel import Kernel

@final
class Bits(Kernel):
    def fits_whole(self) -> bool: ...
