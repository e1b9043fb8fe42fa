"""Where a visit fits: the rules, the search and the offers."""
