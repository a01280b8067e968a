package io.github.deadline.internal.integration.idempotency;

import java.util.regex.Pattern;

/**
 * Judges a header or a cookie by its name, in lower case. An unknown name is never neutral: a wrong doubt costs one
 * caller a replay, whereas a wrong match shows one caller's answer to another.
 */
final class ClueNames {

    private static final Pattern SOMEONE = Pattern.compile("user|tenant|account|customer|client|consumer|member|owner"
            + "|merchant|partner|workspace|realm|subject|identity|principal|email|login|behalf|impersonat|caller"
            + "|organi[sz]ation|company|(?<![a-z])(org|uid|sub|actor|shop|store|team|project|app)(id)?(?![a-z])");

    private static final Pattern SECRET = Pattern.compile(
            "auth|token|key|secret|credential|passw|jwt|sess|sid(?![a-z])|cert|bearer|assertion|ticket");

    /** These belong to one attempt or to the client's software, even where the name also has a word from above. */
    private static final Pattern OF_THE_ATTEMPT = Pattern.compile("trace|span-?id|request-?id|correlation|retry|attempt"
            + "|timeout|deadline|timestamp|nonce|csrf|xsrf|idempoten|user-agent|postman-token|^sec-|-(ip|port|version)$"
            + "|clientip$");

    /** HTTP's own headers, and those that proxies, content networks and tracers add. */
    private static final Pattern OF_THE_TRANSPORT = Pattern.compile("host|connection|keep-alive|proxy-connection|te"
            + "|trailer|transfer-encoding|upgrade.*|http2-settings|expect.*|via|forwarded|max-forwards|origin|referer"
            + "|cache-control|pragma|priority|dnt|prefer|range|accept.*|.*date|baggage|b3|newrelic|sw8.*|cdn-loop"
            + "|request-context|x-requested-with|x-(request|queue)-start|x-scheme|x-varnish|x-amz-cf-id"
            + "|(content|if|cf|cloudfront|fastly|fly|l5d|grpc|amz-sdk)-.*"
            + "|x-(forwarded|original|envoy|b3|ot|datadog|newrelic|instana|azure|arr|appengine|vercel|stainless)-.*");

    /** Analytics, consent, bot screening and a balancer's affinity. */
    private static final Pattern TRACKING_COOKIE = Pattern.compile("_ga|_gid|_fb[pc]|_cl[cs]k|_uet[sv]id|_ttp|_dd_s"
            + "|(_ga_|_gat|_gac_|_gcl_|__utm|_hj|_pk_|_ym_|__hs|ajs_|amp_|mp_|ph_|ai_|optanon|awsalb|arraffinity).*"
            + "|hubspotutk|cookieconsent|__cf_bm|__cflb|_cfuvid|cf_clearance|awselb|gclb|ingresscookie|.*[cx]srf.*");

    /** A service mesh gives each replica a certificate of its own, and names the workload in its URI. */
    private static final Pattern MESH_CERTIFICATE = Pattern.compile("Hash=\\p{XDigit}+;(?=Subject=\"\";URI=spiffe:)");

    private ClueNames() {}

    /** The part of a header's value that is the same for each attempt of one caller. */
    static String steadyPart(String name, String value) {
        return name.equals("x-forwarded-client-cert")
                ? MESH_CERTIFICATE.matcher(value).replaceAll("")
                : value;
    }

    static boolean isNeutralHeader(String name) {
        return OF_THE_ATTEMPT.matcher(name).find()
                || (OF_THE_TRANSPORT.matcher(name).matches() && !isCredential(name));
    }

    static boolean isNeutralCookie(String name) {
        return TRACKING_COOKIE.matcher(name).matches();
    }

    static boolean isCredential(String name) {
        return namesSomeone(name) || SECRET.matcher(name).find();
    }

    static boolean namesSomeone(String name) {
        return SOMEONE.matcher(name).find();
    }
}
