package io.github.deadline.internal.integration.redis;

import io.github.deadline.spi.Wait.Kind;
import java.lang.reflect.Method;
import java.util.Locale;
import java.util.Set;

/** What each Redis command does. One that is not listed may write, as scripts and blocking pops do. */
final class Commands {

    private static final Set<String> READS = names("""
            BITCOUNT BITFIELD_RO BITPOS DBSIZE DUMP EVAL_RO EVALSHA_RO EXISTS EXPIRETIME FCALL_RO GEODIST GEOHASH
            GEOPOS GEORADIUS_RO GEORADIUSBYMEMBER_RO GEOSEARCH GET GETBIT GETRANGE HEXISTS HGET HGETALL HKEYS HLEN
            HMGET HPTTL HRANDFIELD HSCAN HSTRLEN HTTL HVALS KEYS LCS LINDEX LLEN LPOS LRANGE MEMORY MGET OBJECT
            PEXPIRETIME PFCOUNT PTTL PUBSUB RANDOMKEY SCAN SCARD SDIFF SINTER SINTERCARD SISMEMBER SMEMBERS
            SMISMEMBER SORT_RO SRANDMEMBER SSCAN STRLEN SUNION TIME TTL TYPE XINFO XINFOCONSUMERS XINFOGROUPS XLEN
            XPENDING XRANGE XREVRANGE ZCARD ZCOUNT ZDIFF ZINTER ZINTERCARD ZLEXCOUNT ZMSCORE ZRANDMEMBER ZRANGE
            ZRANGEBYLEX ZRANGEBYSCORE ZRANK ZREVRANGE ZREVRANGEBYLEX ZREVRANGEBYSCORE ZREVRANK ZSCAN ZSCORE ZUNION
            JSON.GET JSON.MGET JSON.TYPE FT.SEARCH""");

    /**
     * They change no data, but ending them would harm others: they set a connection up, test one that all requests
     * share, or block one that would go back to its pool still blocked.
     */
    private static final Set<String> UPKEEP = names("""
            ASKING AUTH CLIENT CLUSTER COMMAND DISCARD ECHO HELLO INFO MULTI PING PSUBSCRIBE PUNSUBSCRIBE QUIT
            READONLY READWRITE ROLE SCRIPT SELECT SENTINEL SSUBSCRIBE SUBSCRIBE SUNSUBSCRIBE UNSUBSCRIBE UNWATCH
            WAIT XREAD""");

    /** They end a transaction, or may release a lock. */
    private static final Set<String> COMMITS = names("DEL EXEC MDEL MUNLINK UNLINK");

    private Commands() {}

    /** {@code WATCH} counts as a write, since a request that stopped after it would leave it on a pooled connection. */
    static Kind kindOf(String command) {
        if (READS.contains(command)) {
            return Kind.READ;
        }
        return UPKEEP.contains(command) ? Kind.UPKEEP : COMMITS.contains(command) ? Kind.COMMIT : Kind.WRITE;
    }

    /** The command behind a method of Spring's reactive connection, which is nearly always named after it. */
    static String behind(Method method) {
        String name = method.getName().toUpperCase(Locale.ROOT).replaceFirst("WITHSCORES?$", "");
        return switch (name) {
            case "GEORADIUS", "GEORADIUSBYMEMBER" -> name + "_RO";
            case "CREATESUBSCRIPTION" -> "SUBSCRIBE";
            default -> name;
        };
    }

    private static Set<String> names(String list) {
        return Set.of(list.split("\\s+"));
    }
}
