"""Defines, trains and exports the networks that Banksman ships."""
