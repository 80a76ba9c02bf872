"""The Political Events (15), by subject. Each is a task named after it, for which `args.faction` has received it."""
