package io.github.deadline.internal.jdbc;

import java.util.Set;

/** The vocabulary that tells reads from writes. A word that is missing here errs towards a write. */
final class SqlWords {

    static final Set<String> WRITING = words("insert update delete merge into create");

    /** Keywords and types that a bracket may follow without making them a call. */
    private static final String SYNTAX = """
            against all and any array as between by case char cube decimal distinct else except exists filter from
            group grouping having ilike in index intersect is join key lateral like limit materialized not numeric
            offset on only or over partition rollup row select sets some then timestamp union using values varchar
            when where""";

    /** Drawing from a sequence is listed because no rollback undoes it, and no application relies on that. */
    private static final String BUILT_IN = """
            abs age array_agg array_length array_to_string ascii avg bool_and bool_or cardinality cast ceil ceiling
            char_length character_length clock_timestamp coalesce concat concat_ws connection_id convert count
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
            version year""";

    static final Set<String> HARMLESS_CALLS = words(SYNTAX + " " + BUILT_IN);

    /** Functions that only set or release something in the session. */
    static final Set<String> SESSION_CALLS = words("""
            pg_advisory_unlock pg_advisory_unlock_all pg_advisory_unlock_shared release_all_locks release_lock
            set_config""");

    private SqlWords() {}

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
