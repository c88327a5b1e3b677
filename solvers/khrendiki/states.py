from podarki.solvers.khrendiki.lookups import mask_of
def set_table(deal, setup):
    deal["all_cards"], deal["size"], deal["seats"] = mask_of(setup.cards), setup.deck, setup.seats
