"""Programs that measure, check and tune the project, and build its maps. None is needed to use it."""
