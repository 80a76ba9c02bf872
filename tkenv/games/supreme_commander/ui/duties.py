"""What a person can leave to the AI."""

from tkenv.ui import Duty

_AT_SEA = (
    "initiative", "patrol", "patrol zone", "next sea", "break off", "ship loss", "submarine warfare", "homecoming",
    "berth",
)  # fmt: skip
_SHIPPING = ("shipping", "embark", "beach", "offshore", "route", "convoy", "convoy loss", "sail")
_IN_THE_AIR = ("next front", "commit air", "air target", "next dogfight", "fight on", "air loss", "land air")
_REARRANGING = ("arrange", "break down", "split", "dig in", "build fort", "partisans", "disband")
_AFTER_THE_DICE = ("give ground", "lose step", "remnant", "retreat")

DUTIES = {
    "navy": Duty("The war at sea", _AT_SEA),
    "shipping": Duty("Transport and invasions", _SHIPPING),
    "air": Duty("Air support and air combat", _IN_THE_AIR),
    "air defence": Duty("Interception and Flak", ("intercept", "flak")),
    "production": Duty("Buying and placing units", ("purchase", "place", "levy", "mobilize")),
    "research": Duty("Technology", ("research", "choose decoy")),
    "combining": Duty("Building up armies", ("combine", "form")),
    "aid": Duty("Lend-Lease and other aid", ("aid",)),
    "diplomacy": Duty("Diplomacy", ("diplomacy", "pressure")),
    "battles": Duty("The order of battles, and HQ support", ("next battle", "support")),
    "losses": Duty("Losses and retreats", _AFTER_THE_DICE),
    "strategic movement": Duty("Strategic Moves", ("strategic move", "destination")),
    "bombing": Duty("Strategic bombing", ("bombing", "raid"), "use"),
    "factories": Duty("Moving factories", ("move factory",), "use"),
    "rearranging": Duty("Breakdowns, Forts and partisans", _REARRANGING, "always"),
    "paid declarations": Duty("Declaring war at a price", (), "always"),
    "transfers": Duty("Air transfers", ("transfer", "transfer to"), "always"),
    "airborne": Duty("Airborne assaults", ("airdrop", "drop zone", "recall"), "always"),
}
DEFENDERS_CHORES = (*_AFTER_THE_DICE, "support", "flak")
# What "End turn" declines, from the Movement Phase on.
DECLINED = ("attack", "shipping", "airdrop", "transfer", "strategic move", "move factory", "annex", "declare war")
