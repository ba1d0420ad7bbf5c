"""Links that carry packets, over MQTT or in memory, and the embedded broker."""
