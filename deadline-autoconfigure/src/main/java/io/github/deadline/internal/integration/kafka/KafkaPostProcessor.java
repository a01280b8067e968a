package io.github.deadline.internal.integration.kafka;

import io.github.deadline.internal.support.instrument.LightProxies;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.kafka.clients.producer.Producer;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.core.ProducerPostProcessor;
import org.springframework.kafka.core.RoutingKafkaTemplate;

/** Finds the application's producer factories, also those that only a template holds. */
final class KafkaPostProcessor implements BeanPostProcessor {

    private final Integration kafka;

    /** The factories that are beans, so that a template does not cover one that was left out. */
    private final Set<Object> decided = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    KafkaPostProcessor(Integration kafka) {
        this.kafka = kafka;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ProducerFactory<?, ?> factory) {
            cover(factory, name);
        } else if (bean instanceof KafkaTemplate<?, ?> template && !UntouchableBeans.include(bean)) {
            coverFactoryOf(template, name);
        } else if (bean instanceof Producer && !UntouchableBeans.include(bean)) {
            kafka.reportGap(name, "It does not come from a ProducerFactory", "Send through a KafkaTemplate");
        }
        return bean;
    }

    private void coverFactoryOf(KafkaTemplate<?, ?> template, String name) {
        // It chooses among factories that it does not show, and they are often no beans.
        if (template instanceof RoutingKafkaTemplate) {
            kafka.reportGap(name, "It does not show its producer factories", "Use a KafkaTemplate for each factory");
        } else {
            cover(template.getProducerFactory(), name);
        }
    }

    private <K, V> void cover(ProducerFactory<K, V> factory, String name) {
        if (UntouchableBeans.include(factory) || !decided.add(factory) || !kafka.covers(name)) {
            return;
        }
        // A copy of a factory has the post-processors of the original.
        if (!isCovered(factory)) {
            factory.addPostProcessor(new Wrapper<>(kafka));
        }
        if (isCovered(factory)) {
            kafka.seesWritesOf("Kafka");
        } else {
            kafka.reportGap(name, "Its factory takes no post-processors", "Use a DefaultKafkaProducerFactory");
        }
    }

    private static boolean isCovered(ProducerFactory<?, ?> factory) {
        return factory.getPostProcessors().stream().anyMatch(Wrapper.class::isInstance);
    }

    private record Wrapper<K, V>(Integration kafka) implements ProducerPostProcessor<K, V> {

        @Override
        @SuppressWarnings("unchecked") // The stand-in has the producer's interfaces.
        public Producer<K, V> apply(Producer<K, V> producer) {
            return (Producer<K, V>) LightProxies.ofInterfaces(producer, new ProducerWaits(kafka));
        }
    }
}
