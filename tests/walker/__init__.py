"""One walker for every rule about the whole site.

`routes` finds the pages and sockets, `world` fills a club with one of everything, `examples` says which of those
things each route is about and what its form sends, and `walk` asks for them all.
"""
