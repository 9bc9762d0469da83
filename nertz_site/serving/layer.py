from channels.layers import InMemoryChannelLayer


class LocalLayer(InMemoryChannelLayer):
    """The standalone channel layer. Its listeners always read on, and leave their groups, so nothing need expire."""

    def _clean_expired(self) -> None:
        """Channels looks through every socket for each message, and drops those that have been open for a day."""
