package io.github.deadline.benchmarks.overhead;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Keeps a server busy from one thread over raw sockets, which leaves it most of the machine. */
final class Load implements AutoCloseable {

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final List<Socket> sockets = new ArrayList<>();
    private final byte[] request;
    private final byte[] reply = new byte[16_384];

    /** CPU and allocation are the server's, for one request. */
    record Sample(double perSecond, double cpuMicros, double bytes) {}

    Load(int port, Workload workload, String header) throws IOException {
        request = workload.request(header).getBytes(US_ASCII);
        while (sockets.size() < workload.connections) {
            Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(10_000);
            sockets.add(socket);
        }
    }

    Sample run(Duration length) throws IOException {
        long self = Thread.currentThread().getId();
        long[] others = Arrays.stream(THREADS.getAllThreadIds())
                .filter(id -> id != self)
                .toArray();
        long[] cpu = THREADS.getThreadCpuTime(others);
        long[] allocated = THREADS.getThreadAllocatedBytes(others);
        long start = System.nanoTime();
        double requests = exchangeUntil(start + length.toNanos());
        return new Sample(
                requests * 1e9 / (System.nanoTime() - start),
                growth(cpu, THREADS.getThreadCpuTime(others)) / 1e3 / requests,
                growth(allocated, THREADS.getThreadAllocatedBytes(others)) / requests);
    }

    @Override
    public void close() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private long exchangeUntil(long endNanos) throws IOException {
        for (Socket socket : sockets) {
            socket.getOutputStream().write(request);
        }
        long answered = 0;
        for (boolean more = true; more; answered += sockets.size()) {
            more = System.nanoTime() - endNanos < 0;
            for (Socket socket : sockets) {
                readReply(socket);
                if (more) {
                    socket.getOutputStream().write(request);
                }
            }
        }
        return answered;
    }

    private void readReply(Socket socket) throws IOException {
        String text = "";
        while (!text.endsWith(TrivialApp.BODY)) {
            int read = socket.getInputStream().read(reply);
            text += new String(reply, 0, Math.max(read, 0), US_ASCII);
            if (read < 0 || !text.startsWith("HTTP/1.1 200")) {
                throw new IOException("Unexpected reply: " + text);
            }
        }
    }

    private static long growth(long[] before, long[] after) {
        long sum = 0;
        for (int thread = 0; thread < before.length; thread++) {
            // A thread that has ended reads -1.
            sum += Math.max(0, after[thread] - before[thread]);
        }
        return sum;
    }
}
