"""What in this sound grabs a listener's attention, and when?"""

import lazy_loader

from earmark._support.caches import provide_caches

# The names in __init__.pyi load on first use, so that `earmark --help` and small workflow jobs start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

provide_caches()
