package io.github.deadline.internal.integration.okhttp;

import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import okhttp3.OkHttpClient;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Adds the interceptor to each client bean. The new client shares the pool and threads of the old. */
record OkHttpPostProcessor(Integration okhttp) implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof OkHttpClient client) || UntouchableBeans.include(bean) || !okhttp.covers(name)) {
            return bean;
        }
        if (client.interceptors().stream().anyMatch(BudgetInterceptor.class::isInstance)) {
            return bean;
        }
        if (bean.getClass() != OkHttpClient.class) {
            okhttp.reportGap(name, "It is a subclass of OkHttpClient", "Make it with OkHttpClient.Builder");
            return bean;
        }
        return client.newBuilder().addInterceptor(new BudgetInterceptor(okhttp)).build();
    }
}
