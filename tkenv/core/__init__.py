"""What every game shares: hex geometry, records, kernels, dice, the agenda and the event log."""
