"""Munich War 1938: the war that the Munich conference averted, in weekly turns."""
