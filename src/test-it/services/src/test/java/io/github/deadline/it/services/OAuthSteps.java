package io.github.deadline.it.services;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.security.authentication.AuthenticationManagerResolver;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.client.OAuth2AuthorizeRequest;
import org.springframework.security.oauth2.client.OAuth2AuthorizedClientManager;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrationRepository;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationProvider;
import org.springframework.security.web.SecurityFilterChain;

/** The shop as an OAuth client and a resource server. Each job is a registration and an issuer of its own. */
class OAuthSteps {

    private static final RSAKey KEY = newKey();

    @Bean
    ClientRegistrationRepository registrations(@Value("${peer.http}") String peer) {
        return job -> ClientRegistration.withRegistrationId(job)
                .clientId("dummy")
                .clientSecret("dummy")
                .authorizationGrantType(AuthorizationGrantType.CLIENT_CREDENTIALS)
                .tokenUri(peer + "/token/" + job)
                .build();
    }

    @Bean
    SecurityFilterChain security(HttpSecurity http, @Value("${peer.http}") String peer) throws Exception {
        AuthenticationManagerResolver<HttpServletRequest> issuers =
                request -> new ProviderManager(new JwtAuthenticationProvider(
                        NimbusJwtDecoder.withJwkSetUri(peer + "/keys/" + request.getParameter("issuer"))
                                .build()));
        return http.csrf(csrf -> csrf.disable())
                .oauth2ResourceServer(server -> server.authenticationManagerResolver(issuers))
                .build();
    }

    @Bean
    Shop.Steps tokenCalls(ObjectProvider<OAuth2AuthorizedClientManager> manager) {
        return new Shop.Steps(Map.of(
                "token",
                job -> manager.getObject()
                        .authorize(OAuth2AuthorizeRequest.withClientRegistrationId(job.toString())
                                .principal(SecurityContextHolder.getContext().getAuthentication())
                                .build())));
    }

    static String publicKeys() {
        return new JWKSet(KEY.toPublicJWK()).toString();
    }

    static String signedToken() throws JOSEException {
        SignedJWT token = new SignedJWT(
                new JWSHeader(JWSAlgorithm.RS256),
                new JWTClaimsSet.Builder().subject("ann").build());
        token.sign(new RSASSASigner(KEY));
        return token.serialize();
    }

    private static RSAKey newKey() {
        try {
            return new RSAKeyGenerator(2048).generate();
        } catch (JOSEException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
