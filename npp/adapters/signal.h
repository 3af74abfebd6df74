#include "adapters/arithmetic.h"
