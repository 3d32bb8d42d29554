"""English, once: tokens, inflection, clauses, dates, quantities and the lexicon."""
