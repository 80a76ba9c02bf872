from collections import defaultdict

RAIDS: dict[str, tuple[int, int]] = defaultdict(lambda: (0, 0))
OFFSETS = {size: {"axis": 0, "soviet": 0} for size in ("small", "medium", "large")}
