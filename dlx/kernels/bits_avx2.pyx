include "bits.pxi"
