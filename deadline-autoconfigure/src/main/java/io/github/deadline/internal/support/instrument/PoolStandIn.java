package io.github.deadline.internal.support.instrument;

import org.springframework.aop.RawTargetAccess;
import org.springframework.core.InfrastructureProxy;

/**
 * Has Spring keep one transaction for a pool and its proxy. An application may have given the pool itself to its
 * transaction manager, and a template on the proxy would then commit each statement on a second connection.
 */
public interface PoolStandIn extends InfrastructureProxy, RawTargetAccess {

    /** Declared again, since a proxy answers any other method with itself in place of its target. */
    @Override
    Object getWrappedObject();

    /** The key of a pool, or of a decorator or router that names its own. Spring itself looks only one level down. */
    static Object keyOf(Object pool) {
        Object key = pool instanceof InfrastructureProxy own ? own.getWrappedObject() : pool;
        return key instanceof PoolStandIn standIn ? standIn.getWrappedObject() : key;
    }
}
