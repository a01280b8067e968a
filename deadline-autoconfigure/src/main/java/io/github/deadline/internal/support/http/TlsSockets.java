package io.github.deadline.internal.support.http;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/**
 * The application's TLS socket factory, remembering its sockets so that a blocked upload can be ended.
 *
 * <p>Closing a TLS socket waits for a write that is under way, unless the socket's linger time is 0. An
 * {@link HttpsURLConnection} does not say which kept socket it took, so all of this factory's have that setting while
 * one is closed. It changes nothing for a socket that stays open.
 */
final class TlsSockets extends SSLSocketFactory {

    /** The JDK reuses a socket only with the factory that made it, so each factory keeps its one twin. */
    private static final Map<SSLSocketFactory, WeakReference<TlsSockets>> TWINS = new WeakHashMap<>();

    private final SSLSocketFactory factory;
    private final Set<Socket> sockets = Collections.newSetFromMap(new WeakHashMap<>());
    private final Set<Socket> hurried = new HashSet<>();
    private int closing;

    private TlsSockets(SSLSocketFactory factory) {
        this.factory = factory;
    }

    /** Call it before {@code connection} connects. */
    static TlsSockets installOn(HttpsURLConnection connection) {
        TlsSockets twin = twinOf(connection.getSSLSocketFactory());
        connection.setSSLSocketFactory(twin);
        return twin;
    }

    private static synchronized TlsSockets twinOf(SSLSocketFactory factory) {
        WeakReference<TlsSockets> known = TWINS.get(factory);
        TlsSockets twin = known == null ? null : known.get();
        if (twin == null) {
            twin = new TlsSockets(factory);
            TWINS.put(factory, new WeakReference<>(twin));
        }
        return twin;
    }

    /** Runs {@code close}, which closes one of this factory's sockets, so that it does not wait for a write. */
    void withoutLingering(Runnable close) {
        hurry();
        try {
            close.run();
        } finally {
            relax();
        }
    }

    private synchronized void hurry() {
        closing++;
        sockets.removeIf(Socket::isClosed);
        for (Socket socket : sockets) {
            try {
                // A linger time that the application set bounds the wait already.
                if (!hurried.contains(socket) && socket.getSoLinger() < 0) {
                    socket.setSoLinger(true, 0);
                    hurried.add(socket);
                }
            } catch (SocketException closed) {
                // Nothing can be blocked on it.
            }
        }
    }

    private synchronized void relax() {
        hurried.removeIf(Socket::isClosed);
        if (--closing > 0) {
            return;
        }
        for (Socket socket : hurried) {
            try {
                socket.setSoLinger(false, 0);
            } catch (SocketException closed) {
                // Its setting no longer matters.
            }
        }
        hurried.clear();
    }

    private synchronized Socket remember(Socket socket) {
        sockets.add(socket);
        return socket;
    }

    @Override
    public Socket createSocket() throws IOException {
        return remember(factory.createSocket());
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        return remember(factory.createSocket(plain, host, port, autoClose));
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return remember(factory.createSocket(host, port));
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return remember(factory.createSocket(host, port, local, localPort));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return remember(factory.createSocket(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return remember(factory.createSocket(host, port, local, localPort));
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return factory.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return factory.getSupportedCipherSuites();
    }
}
