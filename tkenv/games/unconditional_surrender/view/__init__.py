"""What a faction may ask about a position of Unconditional Surrender!"""
