package io.github.deadline.internal.policy.sql;

import java.util.Set;

/** The vocabulary of {@link SqlClassifier} and {@link Catalogue}. */
final class SqlWords {

    /** Words that change rows from within a query. */
    static final Set<String> WRITING = words("insert update delete merge");

    /** Words that begin a further statement, where a dialect needs no semicolon before one. */
    static final Set<String> STARTING = words("alter call commit create dbcc drop exec execute grant revoke truncate");

    /** Words between a statement's verb and its table that name no table. */
    static final Set<String> MODIFIERS = words("""
            as cross delayed exists from high_priority if ignore inner into join left local low_priority not on only
            quick right table temp temporary using""");

    /** Keywords and types that a bracket may follow without making them a call. */
    static final Set<String> SYNTAX = words("""
            against all and any array as between by case char cube decimal distinct else except exists filter from
            group grouping having ilike in index intersect is join key lateral like limit materialized not numeric
            offset on only or over partition rollup row select sets some then timestamp union using values varchar
            when where with""");

    /** Taken for built-in while the catalogue has not been asked, as it is not for work with no deadline. */
    static final Set<String> USUALLY_BUILT_IN = words("""
            abs age array_agg array_length array_to_string ascii avg bool_and bool_or cardinality cast ceil ceiling
            char_length character_length clock_timestamp coalesce concat concat_ws connection_id convert count count_big
            current_database current_schema current_setting current_timestamp currval database date date_add
            date_format date_part date_sub date_trunc dateadd datediff day dense_rank every exp explain extract
            field find_in_set first_value floor format found_rows from_unixtime gen_random_uuid generate_series
            greatest group_concat hashtext hour if ifnull instr isnull json_agg json_array json_arrayagg
            json_build_object json_contains json_extract json_object json_unquote json_value jsonb_agg
            jsonb_array_elements jsonb_build_object lag last_insert_id last_value lastval lead least left length
            listagg ln locate log lower lpad ltrim match max md5 min minute mod month nextval now ntile nullif nvl
            percentile_cont percentile_disc pg_backend_pid pg_sleep plainto_tsquery position power rand random rank
            regexp_replace repeat replace reverse right round row_number row_to_json rpad rtrim second sign sleep
            split_part sqrt stddev string_agg strpos substr substring sum system_range timestampdiff to_char to_date
            to_json to_jsonb to_timestamp to_tsquery to_tsvector trim trunc ts_rank unix_timestamp unnest upper uuid
            version year""");

    /** They write nothing, also where a database that lacks them has been given one. */
    static final Set<String> SLEEPS = words("pg_sleep pg_sleep_for pg_sleep_until sleep");

    /** MySQL's functions that answer a kill with a value, and no error. */
    static final Set<String> MYSQL_WAITS = words("benchmark get_lock master_gtid_wait master_pos_wait sleep");

    /** Built-in functions that plainly write. Drawing from a sequence is no write, since nobody relies on its gaps. */
    static final Set<String> WRITING_CALLS = words("""
            csvwrite file_write lo_creat lo_create lo_export lo_from_bytea lo_import lo_put lo_truncate lo_truncate64
            lo_unlink lowrite pg_logical_emit_message pg_logical_slot_get_binary_changes pg_logical_slot_get_changes
            pg_notify pg_replication_slot_advance setval""");

    /** Built-in functions that set or release something in the session, and never wait. */
    static final Set<String> TIDYING_CALLS = words("""
            pg_advisory_unlock pg_advisory_unlock_all pg_advisory_unlock_shared release_all_locks release_lock
            set_config setseed""");

    /** Built-in functions that take a lock for the session. */
    static final Set<String> LOCKING_CALLS = words("""
            get_lock pg_advisory_lock pg_advisory_lock_shared pg_try_advisory_lock pg_try_advisory_lock_shared""");

    static final Set<String> ABOUT_LAST_STATEMENT = words("found_rows row_count");

    private SqlWords() {}

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
