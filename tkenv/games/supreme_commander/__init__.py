"""The Supreme Commander: the war in Europe, by armies and corps, on six budgets."""
