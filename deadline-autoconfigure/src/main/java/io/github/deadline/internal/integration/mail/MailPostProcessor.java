package io.github.deadline.internal.integration.mail;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.support.instrument.BeanProxies;
import io.github.deadline.internal.support.instrument.UntouchableBeans;
import io.github.deadline.spi.Integration;
import io.github.deadline.spi.Wait;
import io.github.deadline.spi.Wait.Kind;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.mail.MailSendException;
import org.springframework.mail.MailSender;

/** Counts each send as a write, even one that fails: a server may have accepted a mail whose connection then broke. */
final class MailPostProcessor implements BeanPostProcessor {

    private final Integration mail;

    MailPostProcessor(Integration mail) {
        this.mail = mail;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof MailSender) || UntouchableBeans.include(bean) || !mail.covers(name)) {
            return bean;
        }
        if (!BeanProxies.canReplaceHandWritten(bean)) {
            mail.reportGap(
                    name,
                    "Its class or one of its methods is final, or a field is not private",
                    "Have it send through a JavaMailSenderImpl bean");
            return bean;
        }
        mail.seesWritesOf("mail");
        return BeanProxies.of(bean, (MethodInterceptor) this::send);
    }

    private @Nullable Object send(MethodInvocation call) throws Throwable {
        if (!call.getMethod().getName().equals("send")) {
            return call.proceed();
        }
        try (Wait wait = begin()) {
            return call.proceed();
        }
    }

    private Wait begin() {
        try {
            return mail.current().begin(Kind.WRITE);
        } catch (DeadlineExceededException refused) {
            throw new MailSendException("The mail was not sent: " + refused.getMessage(), refused);
        }
    }
}
