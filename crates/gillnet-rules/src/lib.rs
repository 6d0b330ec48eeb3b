//! Rules that find address poisoning, counterfeit tokens, drainers and sweepers.
