"""What the log says of a counter, by the kind of event."""

# For a counter that enters the map, leaves it, or moves or flips on it.
ENTERS = {
    "arrival": "{unit} arrives in {to}.",
    "logistics": "{unit} is placed in {to}.",
    "replacement": "{unit} is raised in {to} as a replacement.",
    "air": "{unit} is sent to {to}.",
    "combination": "{unit} forms in {to} with {steps}.",
    "conversion": "{unit} is built in {to}.",
    "breakdown": "{unit} splits off in {to}.",
    "detachment": "{unit} is placed in {to} as a Detachment.",
    "repatriation": "{unit} returns from internment to {to}.",
    "convoy": "{unit} is placed in {to}.",
    "beachhead": "{unit} is placed in {to}.",
    "landing": "{unit} lands in {to}.",
    "partisans": "{unit} is set up in {to}.",
    "mobilization": "{unit} mobilizes in {to}.",
    "bombing": "{unit} devastates {to}.",
}
LEAVES = {
    "logistics": "{unit} is picked up from {at}.",
    "detachment": "The Detachment in {at} is picked up.",
    "failure": "{unit} is grounded, and leaves {at} for the Delay Box.",
    "return to base": "{unit} returns to base from {at}.",
    "combination": "{unit} merges into a larger unit in {at}.",
    "conversion": "{unit} is converted in {at}.",
    "breakdown": "{unit} breaks down in {at}.",
    "elimination": "{unit} is disbanded in {at}.",
    "overrun": "{unit} is overrun and eliminated in {at}.",
    "displaced": "{unit} is driven out of {at}.",
    "loss": "{unit} is eliminated in {at}.",
    "overstacking": "{unit} is eliminated because {at} is overstacked.",
    "conquest": "{unit} surrenders in {at}.",
    "internment": "{unit} is interned, and leaves {at}.",
    "contest": "{unit} is contested in {at}, and is delayed.",
    "beachhead": "{unit} is withdrawn from {at}.",
    "stranded": "{unit} is lost at sea in {at}, for want of a Beachhead.",
    "airdrop": "The Airdrop marker of {unit} leaves {at} for the Delay Box.",
    "bombing": "{unit} is bombed out of {at}.",
}
STAYS = {
    "move": "{unit} moves from {at} to {to}.",
    "advance": "{unit} advances from {at} to {to}.",
    "retreat": "{unit} retreats from {at} to {to}.",
    "combination": "{unit} grows to {steps} in {to}.",
    "conversion": "{unit} flips to its other side in {to}.",
    "breakdown": "{unit} breaks down to {steps} in {to}.",
    "loss": "{unit} loses a step in {to}.",
    "overstacking": "{unit} loses a step because {to} is overstacked.",
    "internment": "{unit} loses a step to internment in {to}.",
    "voyage": "{unit} sails from {at} to {to}.",
    "landing": "{unit} goes ashore in {to}.",
    "airdrop": "{unit} drops on {to}.",
    "convoy": "{unit} goes to {to}.",
    "beachhead": "{unit} is now in {to}.",
    "bombing": "{unit} devastates {to}.",
}
UNSEEN = {  # off the map before and after; other such events are not told
    "contest": "{unit} is delayed by a contest.",
    "failure": "{unit} is grounded, and goes to the Delay Box.",
}
FLIPS = "{unit} is turned over in {to}."
BOXES = {  # where a political step may put a counter that is off the map
    "delay": "{unit} goes to the Delay Box.",
    "naval delay": "{unit} goes to the Naval Warfare Delay Box.",
    "turn track": "{unit} is placed on the Turn Track.",
    "vp track": "{unit} is placed on the VP Track.",
    "pacific": "{unit} goes to the Pacific.",
    "western events": "{unit} is placed in the Western Conditional Events Box.",
    "soviet events": "{unit} is placed in the Soviet Conditional Events Box.",
}
