"""How often a client may ask for something."""

import ipaddress
import threading
import time


class Limit:
    """A bucket for each client, which holds `burst` and refills at `per_s`."""

    def __init__(self, burst: float, per_s: float) -> None:
        self._burst_s, self._per_s = burst / per_s, per_s
        self._full_at: dict[str, float] = {}
        self._tidied_at = time.monotonic()
        self._lock = threading.Lock()

    def allows(self, client: str, cost: float = 1) -> bool:
        """Take `cost` from a bucket that is not empty. It may go into debt, so no cost is too great."""
        now = time.monotonic()
        with self._lock:
            if now > self._tidied_at + 60:
                self._full_at = {each: time for each, time in self._full_at.items() if time > now}
                self._tidied_at = now
            full_at = max(self._full_at.get(client, now), now)
            if full_at - now >= self._burst_s:
                return False
            self._full_at[client] = full_at + cost / self._per_s
            return True


def network_of(address: str | None) -> str:
    """One household or classroom: an IPv4 address, or an IPv6 network, within which addresses are free."""
    parsed = ip_address(address or "")
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))
    return str(parsed)


def ip_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
