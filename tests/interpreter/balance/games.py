"""Games of 90 cards that are all alike, but for what `plant` adds to Mine and takes from Folly."""

_CARDS = """option plant: 0..9 = 0
option flaw: 0..9 = 0
cards House "House {lot}" for lot in 1..88: price 3, points 3
card Mine "Gold Mine": price 3, points 3 + plant
card Folly: price 3, points 3 - flaw
zone deck: ordered, seen by nobody
winner: highest me.score
"""

MARKET = f"""game "Market"
players 2..4
{_CARDS}
zone market: seen by all
each player:
    zone town: seen by all
    var coins = 3
action work:
    roll pips in 1..4
    me.coins += pips
action buy(card in market):
    require me.coins >= card.price
    me.coins -= card.price
    move card to me.town
    score me: card.points
    move up to 1 card from deck to market
phase dealing:
    move all cards to deck
    shuffle deck
    move 5 cards from deck to market
phase playing:
    turns until turns_played == 24 * count(players): choose work, buy
"""

DRAFT = f"""game "Draft"
players 3
{_CARDS}
each player:
    zone pack: seen by me
    zone town: seen by all
phase dealing:
    move all cards to deck
    shuffle deck
    for p in players: move 12 cards from deck to p.pack
phase playing:
    turns until turns_played == 10:
        together for p in players:
            p chooses card in p.pack
            move card to p.town
            roll luck in 0..2
            score p: card.points + luck
        pass pack to next(me).pack
"""

_HAND = """
each player:
    zone hand: seen by me
action play(card in me.hand):
    move card to box
    roll luck in 0..2
    score me: card.points + luck
phase dealing:
    move all cards to deck
    shuffle deck
    for p in players: move 15 cards from deck to p.hand
"""

# Every card that is dealt gets played, so no choice matters.
WHOLE_HAND = f"""game "Whole hand"
players 2
{_CARDS}{_HAND}
phase playing:
    turns until turns_played == 30: choose play
"""

# A card is drawn each turn, and most of a hand is never played.
LONG_HAND = f"""game "Long hand"
players 2
{_CARDS}{_HAND.replace("move 15", "move 2")}
phase playing:
    turns until turns_played == 20:
        move 3 cards from deck to me.hand
        choose play
"""

# What is bought is chosen after the move, under the same name as what is thrown away.
SHOP = f"""game "Shop"
players 2
{_CARDS}
zone market: seen by all
each player:
    zone town: seen by all
action shop:
    move 4 cards from deck to market
    me chooses card in market: move card to me.town
    move market under deck
action tidy:
    me chooses card in me.town: move card to box
phase dealing:
    move all cards to deck
    shuffle deck
phase playing:
    turns until turns_played == 40:
        if turns_played % 8 < 6: choose shop
        else: choose tidy
phase scoring:
    for p in players, card in p.town:
        roll luck in 0..2
        score p: card.points + luck
"""
