"""Takes the channel layer along when Redis's address comes to lead to another server.

A subscriber cannot tell by itself: a demoted server goes on accepting it, and one that has vanished says nothing. The
store can, because it writes. So whenever the store has had to connect again, the layer does too.
"""

import asyncio
from contextlib import suppress

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis.exceptions import RedisError

from games.live.redis_store import RedisStore
from games.live.store import StoreUnavailable

CHECK_S = 1


async def follow_primary(store: RedisStore, layer: RedisPubSubChannelLayer) -> None:
    connection, standing_channel = 1, None
    while True:
        with suppress(StoreUnavailable, RedisError, OSError):  # the store logs why
            await store.check()
            if (latest := store.connections_made) != connection:
                await _subscribe_afresh(layer)
                connection = latest
            # Redis's idle time-out spares a connection only while it is subscribed to something.
            standing_channel = standing_channel or await layer.new_channel()
        await asyncio.sleep(CHECK_S)


async def _subscribe_afresh(layer: RedisPubSubChannelLayer) -> None:
    [shard] = layer._shards
    await shard.flush()
    for name in [*layer.channels, *layer.groups]:
        if name in layer.channels or name in layer.groups:  # it may have left meanwhile
            await shard.subscribe(name)
