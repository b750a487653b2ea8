"""What the language's own names mean, a line each."""

VALUES = {
    "me": "The player who acts, whose turn it is, or whose zone this is.",
    "turn": "The player whose turn it is, or last was.",
    "seats": "Everyone, whether still in or not.",
    "players": "The players who are still in.",
    "others": "The players who are still in, but for `me`.",
    "clockwise": "The direction of play: true for rising seats. It can be assigned.",
    "turns_played": "How many turns were started before this one.",
    "box": "The cards that are out of play. Everybody knows what it holds.",
    "cards": "Every card of the game.",
    "kinds": "Every kind of card.",
    "pending": "The action that a window or a `before` trigger is about.",
    "this": "The card under which this is written.",
}
MEMBERS = {
    "score": "The player's points, which the `score` statement adds to.",
    "out": "Whether the player has been eliminated.",
    "seat": "The player's number, from 0.",
    "kind": "The card's kind, which all its copies share.",
    "zone": "The zone in which the card lies.",
    "top": "The zone's top card. A fault if it is empty.",
    "bottom": "The zone's bottom card. A fault if it is empty.",
    "owner": "The player whose zone it is.",
    "index": "The zone's first index.",
    "action": "Which action is pending.",
    "player": "The player who made the pending move.",
}
# Each with how it is called.
FUNCTIONS = {
    "count": ("count(xs), count(cards, kind)", "How many there are, or how many of a kind."),
    "empty": ("empty(xs)", "Whether there are none."),
    "any": ("any(conditions)", "Whether at least one is true."),
    "all": ("all(conditions)", "Whether every one is true."),
    "sum": ("sum(numbers)", "Their total."),
    "min": ("min(a, b), min(numbers)", "The lowest. A fault on an empty list."),
    "max": ("max(a, b), max(numbers)", "The highest. A fault on an empty list."),
    "first": ("first(xs)", "The first item. A fault on an empty list."),
    "last": ("last(xs)", "The last item. A fault on an empty list."),
    "distinct": ("distinct(xs)", "Each value once; for cards, each kind once."),
    "top": ("top(zone, n)", "The top `n` cards, or all if there are fewer."),
    "next": ("next(p)", "The player still in who follows `p`."),
    "abs": ("abs(n)", "The number without its sign."),
}
TYPES = {
    "number": "A whole number. A range such as `1..6` is a bounded one.",
    "boolean": "`true` or `false`.",
    "player": "A seat at the table.",
    "card": "One particular card. It also serves where a kind is wanted.",
    "kind": "A kind of card, as one declaration makes it.",
    "zone": "A place for cards. It also serves where a list of cards is wanted.",
}
