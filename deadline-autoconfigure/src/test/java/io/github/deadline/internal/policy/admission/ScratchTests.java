package io.github.deadline.internal.policy.admission;

import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;

class ScratchTests {
    static final int INF = Integer.MAX_VALUE;

    static DoubleSupplier cost(World w, double ms, double cv) {
        double s = Math.sqrt(Math.log(1 + cv * cv));
        return () -> ms * Math.exp(s * w.random.nextGaussian() - s * s / 2);
    }

    static void p(String f, Object... a) {
        System.out.println("## " + String.format(f, a));
    }

    @Test
    void mended() {
        Simulation server = new Simulation(11, 4, 200);
        Traffic mended = new Traffic("mended", random -> server.now() < 10_000 ? 500 : 10, 200);
        server.load(mended, 40, 0, 23000).load(new Traffic("plain", 40, 1000), 300, 0, 23000);
        var clock = (io.github.deadline.testing.FakeClock)
                org.springframework.test.util.ReflectionTestUtils.getField(server, "clock");
        Gate g = (Gate) org.springframework.test.util.ReflectionTestUtils.getField(server, "gate");
        String o = "";
        for (int i = 1; i < 23; i++) {
            clock.advanceMillis(1000);
            int k = i;
            o += String.format(
                    "%d:%d/%b/%.1f ",
                    i,
                    g.capacity().limit.size() % 1000,
                    g.capacity().pressure.isStanding(),
                    server.answered(r -> r.traffic() == mended && r.sent() > k * 1000 - 1000));
        }
        p("%s", o);
    }

    @Test
    void grid() {
        for (String kind : new String[] {"third", "cpu", "post"}) {
            for (double[] c :
                    new double[][] {{2, 20, 1000}, {5, 40, 1000}, {20, 200, 1000}, {50, 200, 3000}, {10, 500, 1000}}) {
                StringBuilder line = new StringBuilder();
                for (double[] v : new double[][] {{3, 0.05, 1}, {3, 1, 1}, {1.3, 0.5, 1}, {8, 0.3, 1}, {3, 0.3, 0}}) {
                    int size = (int) c[0];
                    if (size * 1000 / c[1] > 3000 && v[0] > 3) {
                        line.append("                | ");
                        continue;
                    }
                    World w = new World(7);
                    Service s = new Service(
                            w,
                            kind.equals("threads") ? size : size > 40 ? INF : 200,
                            kind.equals("row") ? size * 20 + 30 : 10);
                    Route r = new Route(kind.equals("post") ? "POST /a" : "GET /a", (long) c[2]);
                    DoubleSupplier d = cost(w, c[1], v[1]);
                    switch (kind) {
                        case "third" -> r.calls("GET", Station.queue(w, size, false), d);
                        case "post" -> r.calls("POST", Station.queue(w, size, false), d);
                        case "apache" -> r.calls("GET", Station.queue(w, size, true), d);
                        case "cpu" -> r.computes(Station.processors(w, size), d);
                        case "threads" -> r.computes(Station.unlimited(w), d);
                        default -> r.queries(Station.queue(w, size, true), d);
                    }
                    double cap = size * 1000 / c[1], u = Math.max(c[1] < 5 ? 300 : 1000, c[1] * 10), t0 = v[2] * 3 * u;
                    w.load(s, r, cap * 0.5, 0, t0)
                            .load(s, r, cap * v[0], t0, t0 + 15 * u)
                            .load(s, r, cap * 0.5, t0 + 15 * u, t0 + 19 * u)
                            .run();
                    line.append(String.format(
                            "%3.0f %3.0f %3.0f%% %3.0f| ",
                            100 * w.goodput(size, t0, t0 + 3 * u, x -> true),
                            100 * w.goodput(size, t0 + 3 * u, t0 + 15 * u, x -> true),
                            100 * w.p99(x -> x.sent() > t0 + 6 * u && x.sent() < t0 + 15 * u) / c[2],
                            100 * w.answered(x -> x.sent() > t0 + 15 * u + Math.max(u, 1000))));
                }
                p("%-7s %3.0f %4.0f %5.0f  %s", kind, c[0], c[1], c[2], line);
            }
        }
    }
}
