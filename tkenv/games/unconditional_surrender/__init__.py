"""Unconditional Surrender! World War 2 in Europe, by its second edition's rules."""
