RAIDS = {"axis": (0,) * 31, "soviet": (0,) * 31}
OFFSETS = {size: {"axis": 0, "soviet": 0} for size in ("small", "medium", "large")}
