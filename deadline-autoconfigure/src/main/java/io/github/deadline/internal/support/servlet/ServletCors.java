package io.github.deadline.internal.support.servlet;

import io.github.deadline.internal.policy.inbound.Reply;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.web.servlet.AbstractFilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.boot.web.servlet.ServletContextInitializerBeans;
import org.springframework.http.HttpHeaders;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.util.ClassUtils;
import org.springframework.util.PatternMatchUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.cors.CorsConfigurationSource;
import org.springframework.web.cors.CorsUtils;
import org.springframework.web.filter.CorsFilter;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;
import org.springframework.web.util.UrlPathHelper;

/**
 * Gives a reply the CORS headers that it would have got further in. It asks what the request would have met, in the
 * same order: each {@link CorsFilter}, Spring Security's among them, and then Spring MVC's handler mappings.
 */
final class ServletCors {

    private static final Log LOG = LogFactory.getLog(ServletCors.class);

    /** Applies one part of the application's CORS configuration, and does nothing else. */
    private interface Source {
        void apply(HttpServletRequest request, HttpServletResponse response) throws Exception;
    }

    private final Supplier<List<Source>> sources;

    ServletCors(ListableBeanFactory beans) {
        this.sources = SingletonSupplier.of(() -> findSources(beans));
    }

    /** Returns whether the request comes from another origin, and that one is allowed. */
    boolean allow(HttpServletRequest request, HttpServletResponse response) {
        if (request.getHeader(HttpHeaders.ORIGIN) == null) {
            return false;
        }
        if (!isAllowed(response)) {
            ask(request, response)
                    .forEach((name, values) -> values.stream()
                            .filter(value -> !response.getHeaders(name).contains(value))
                            .forEach(value -> response.addHeader(name, value)));
        }
        if (isAllowed(response)) {
            response.addHeader(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, Reply.EXPOSED_HEADERS);
        }
        return isAllowed(response);
    }

    private static boolean isAllowed(HttpServletResponse response) {
        return response.getHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN) != null;
    }

    private Map<String, List<String>> ask(HttpServletRequest request, HttpServletResponse response) {
        try {
            if (!CorsUtils.isCorsRequest(request)) {
                return Map.of();
            }
            TrialRequest trial = new TrialRequest(request);
            ServletRequestPathUtils.parseAndCache(trial);
            for (Source source : sources.get()) {
                TrialResponse verdict = new TrialResponse(response);
                source.apply(trial, verdict);
                if (verdict.isRejected() || isAllowed(verdict)) {
                    return verdict.isRejected() ? Map.of() : verdict.headers();
                }
            }
        } catch (Exception failure) {
            // As for a malformed origin, or a method that no handler takes.
            LOG.debug("Could not work out the CORS headers of a refusal", failure);
        }
        return Map.of();
    }

    private static List<Source> findSources(ListableBeanFactory beans) {
        List<Source> sources = new ArrayList<>();
        for (ServletContextInitializer initializer : new ServletContextInitializerBeans(beans)) {
            if (initializer instanceof AbstractFilterRegistrationBean<?> registration && registration.isEnabled()) {
                if (registration.getFilter() instanceof CorsFilter filter) {
                    sources.add(at(registration.getUrlPatterns(), filter));
                } else if (registration.getFilterName().equals("springSecurityFilterChain")) {
                    sources.add(new Security(beans));
                }
            }
        }
        if (ClassUtils.isPresent(
                "org.springframework.web.servlet.HandlerMapping", ServletCors.class.getClassLoader())) {
            sources.add(new Mvc(beans));
        }
        return sources;
    }

    private static Source at(Collection<String> urlPatterns, CorsFilter filter) {
        return (request, response) -> {
            String path = UrlPathHelper.defaultInstance.getPathWithinApplication(request);
            if (urlPatterns.isEmpty()
                    || urlPatterns.stream()
                            .anyMatch(url -> url.equals(path + "/*") || PatternMatchUtils.simpleMatch(url, path))) {
                run(filter, request, response);
            }
        };
    }

    private static void run(Filter filter, HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        filter.doFilter(request, response, (in, out) -> {});
    }

    private record Security(List<SecurityFilterChain> chains) implements Source {

        Security(ListableBeanFactory beans) {
            this(beans.getBeanProvider(SecurityFilterChain.class)
                    .orderedStream()
                    .toList());
        }

        @Override
        public void apply(HttpServletRequest request, HttpServletResponse response)
                throws IOException, ServletException {
            for (SecurityFilterChain chain : chains) {
                if (chain.matches(request)) {
                    for (Filter filter : chain.getFilters()) {
                        if (filter instanceof CorsFilter) {
                            run(filter, request, response);
                        }
                    }
                    return;
                }
            }
        }
    }

    private record Mvc(List<HandlerMapping> mappings) implements Source {

        Mvc(ListableBeanFactory beans) {
            this(beans.getBeanProvider(HandlerMapping.class).orderedStream().toList());
        }

        @Override
        public void apply(HttpServletRequest request, HttpServletResponse response) throws Exception {
            for (HandlerMapping mapping : mappings) {
                HandlerExecutionChain chain = mapping.getHandler(request);
                if (chain != null) {
                    for (HandlerInterceptor interceptor : chain.getInterceptorList()) {
                        if (interceptor instanceof CorsConfigurationSource) {
                            interceptor.preHandle(request, response, chain.getHandler());
                        }
                    }
                    return;
                }
            }
        }
    }
}
