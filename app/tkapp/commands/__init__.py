"""The commands that measure agents. Each imports what it needs when it runs, so that `tk --help` is quick."""
