package io.github.deadline.internal.integration.oauth;

import io.github.deadline.autoconfigure.DeadlineAutoConfiguration;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Integrations;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Fallback;
import org.springframework.security.oauth2.client.endpoint.OAuth2AccessTokenResponseClient;
import org.springframework.security.oauth2.client.endpoint.OAuth2ClientCredentialsGrantRequest;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Supplies the client with which Spring Security's default manager gets client-credentials tokens. It backs off for a
 * provider bean too, since Spring Security would put this client in place of that provider's own.
 */
@AutoConfiguration(after = DeadlineAutoConfiguration.class)
@ConditionalOnClass(name = DeadlineOAuthAutoConfiguration.ENDPOINT + "OAuth2ClientCredentialsGrantRequest")
@ConditionalOnBean(name = DeadlineAutoConfiguration.RUNTIME)
@ConditionalOnMissingBean(type = "org.springframework.security.oauth2.client.OAuth2AuthorizedClientProvider")
public final class DeadlineOAuthAutoConfiguration {

    static final String ENDPOINT = "org.springframework.security.oauth2.client.endpoint.";

    @Bean
    @Fallback
    @ConditionalOnMissingBean(
            value = OAuth2ClientCredentialsGrantRequest.class,
            parameterizedContainer = OAuth2AccessTokenResponseClient.class)
    OAuth2AccessTokenResponseClient<OAuth2ClientCredentialsGrantRequest> deadlineTokenClient(
            Integrations integrations) {
        Integration oauth = integrations.named("oauth");
        SingletonSupplier<OAuth2AccessTokenResponseClient<OAuth2ClientCredentialsGrantRequest>> stock =
                SingletonSupplier.of(DeadlineOAuthAutoConfiguration::stockClient);
        OAuth2AccessTokenResponseClient<OAuth2ClientCredentialsGrantRequest> client =
                request -> stock.obtain().getTokenResponse(request);
        return oauth.isEnabled() ? new BoundedTokenClient(oauth, client) : client;
    }

    /** The one that Spring Security would use, which is another in version 7. */
    @SuppressWarnings("unchecked")
    private static OAuth2AccessTokenResponseClient<OAuth2ClientCredentialsGrantRequest> stockClient() {
        ClassLoader loader = OAuth2AccessTokenResponseClient.class.getClassLoader();
        String older = ENDPOINT + "DefaultClientCredentialsTokenResponseClient";
        String name = ClassUtils.isPresent(older, loader)
                ? older
                : ENDPOINT + "RestClientClientCredentialsTokenResponseClient";
        return (OAuth2AccessTokenResponseClient<OAuth2ClientCredentialsGrantRequest>)
                BeanUtils.instantiateClass(ClassUtils.resolveClassName(name, loader));
    }
}
