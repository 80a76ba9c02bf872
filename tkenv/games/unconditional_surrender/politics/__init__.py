"""The rules that are rare and detailed, as steps in Python: war, diplomacy, collapse and conditional events."""
