package io.github.deadline.sample.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import io.github.deadline.fixtures.TcpProxy;
import io.github.deadline.sample.demo.live.LivePage;
import io.github.deadline.sample.demo.rig.Service;
import io.github.deadline.sample.demo.rig.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.RestClient;

/** Screenshots go to target/screenshots. */
class LivePageIT {

    @AutoClose("quit")
    private static ChromeDriver browser;

    @AutoClose
    private static ConfigurableApplicationContext page;

    /** Between the browser and the page's server, so that a test can make that hang. */
    @AutoClose
    private static TcpProxy link;

    private static Shop stock;

    @BeforeAll
    static void openThePage() {
        browser = Browser.open();
        stock = RunningShops.STOCK.get();
        page = LivePage.serve(stock, RunningShops.H2.get(), "--server.port=0");
        link = TcpProxy.to(page.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
        browser.get("http://127.0.0.1:" + link.port());
        eventually(() -> assertThat(reading("goodput")).isPositive());
    }

    /** The page's content security policy makes any outside asset such an error. */
    @AfterEach
    void consoleHasNoErrors() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    }

    @Test
    void retryStormEndsWhenTheStarterComesOnEvenAfterAReload() throws IOException {
        browser.findElement(By.id("storm")).click();
        eventually(() -> {
            // On a busy machine a replay can end before any of its requests has.
            if (browser.findElement(By.name("starter")).isSelected()) {
                browser.findElement(By.id("storm")).click();
            }
            assertThat(reading("amplification")).isGreaterThan(3);
        });
        screenshot("storm-off");
        browser.navigate().refresh();

        eventually(() -> {
            assertThat(text("#verdict")).startsWith("Starter on. The user got 502");
            assertThat(reading("amplification")).isBetween(0.5, 2.5);
            // Each second shows another request, and one that ran out of time early has no call to show.
            assertThat(text("#waterfall")).contains("calls the venue", "deadline, 500 ms", "arrived with");
        });
        screenshot("storm-on");

        // Three layers of three attempts, whatever the backlog.
        List<Number> amplification = JsonPath.read(view(), "$.samples[?(@.amplification != null)].amplification");
        assertThat(amplification).isNotEmpty().allMatch(calls -> calls.doubleValue() <= 27);
        assertThat(script("""
                const points = style => [...document.querySelectorAll('#goodput polyline.' + style)]
                    .flatMap(line => line.getAttribute('points').split(' '));
                return points('off').length > 0 && !points('on').some(point => points('off').includes(point));
                """)).as("each shop's line has only its own points").isEqualTo(true);
    }

    @Test
    void aSecondTabShowsWhatTheFirstSetAndLeavesItAlone() {
        calm();
        String first = browser.getWindowHandle();
        browser.switchTo().newWindow(WindowType.TAB).get("http://127.0.0.1:" + link.port());
        String second = browser.getWindowHandle();
        try {
            eventually(() -> assertThat(text("#status")).isEqualTo("Running."));
            browser.switchTo().window(first).findElement(By.name("attempts")).sendKeys(Keys.HOME);
            browser.switchTo().window(second).findElement(By.name("poolSize")).sendKeys(Keys.END);

            for (String tab : List.of(second, first)) {
                browser.switchTo().window(tab);
                eventually(() -> assertThat(List.of(value("attempts"), value("poolSize")))
                        .containsExactly("1", "20"));
            }
        } finally {
            browser.switchTo().window(second).close();
            browser.switchTo().window(first);
        }
    }

    @Test
    void aServerThatHangsIsNotShownAsRunning() {
        calm();
        link.silence();
        try {
            assertStale("The demo does not answer.");
        } finally {
            link.restore();
        }
        eventually(() -> assertThat(reading("goodput")).isPositive());
    }

    @Test
    void aServiceThatHangsOrDiesIsNotShownAsRunning() throws Exception {
        calm();
        browser.findElement(By.name("starter")).click();
        eventually(() -> assertThat(text("#verdict")).startsWith("Starter off."));
        Service inventory = stock.inventory();
        try {
            String stop = "kill -STOP " + inventory.process().pid();
            assertThat(new ProcessBuilder("sh", "-c", stop).start().waitFor()).isZero();
            assertStale("A service does not answer.");
            inventory.close();
            assertStale("The service inventory has stopped.");
            screenshot("stopped");

            browser.findElement(By.name("starter")).click();
            eventually(() -> assertThat(reading("goodput")).isPositive());
        } finally {
            inventory.restart(Map.of());
            stock.warmUp(10);
        }
    }

    @Test
    void aHeldWaterfallStaysWhileTheChartsMoveAndFitsAPhone() throws IOException {
        calm();
        eventually(() -> assertThat(text("#verdict")).startsWith("Starter on."));
        browser.findElement(By.id("hold")).click();
        try {
            WebElement bar = browser.findElement(By.cssSelector("#waterfall rect"));
            Set<String> times = new HashSet<>();
            eventually(() -> {
                times.add((String) script("return document.querySelector('#goodput .time').textContent"));
                assertThat(times).hasSizeGreaterThan(2).allMatch(time -> time.matches("\\d\\d:\\d\\d:\\d\\d"));
            });
            assertThat(script("return arguments[0].isConnected", bar)).isEqualTo(true);

            browser.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", 360, "height", 2400, "deviceScaleFactor", 1, "mobile", false));
            eventually(() -> assertThat(script("""
                    const room = document.querySelector('#waterfall svg').getBoundingClientRect();
                    const box = element => element.getBoundingClientRect();
                    const [start, , end] = [...document.querySelectorAll('#waterfall .time')].map(box);
                    const outside = [...document.querySelectorAll('#waterfall svg > *')].map(box)
                        .filter(part => part.width && (part.left < room.left - 2 || part.right > room.right + 2));
                    const page = document.documentElement;
                    const overflow = page.scrollWidth - page.clientWidth;
                    return [innerWidth, overflow, outside.length, end.right - start.left > 280];
                    """))
                    .as("width, overflow, parts outside the waterfall, and room for its bars")
                    .isEqualTo(List.of(360L, 0L, 0L, true)));
            screenshot("phone");
        } finally {
            browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
            browser.findElement(By.id("hold")).click();
        }
    }

    @Test
    void slidersHaveNamesAndUnitsForScreenReaders() {
        assertThat(browser.findElements(By.cssSelector("input[type=range]")))
                .extracting(WebElement::getAccessibleName)
                .containsExactly("Arrival rate", "Query time", "Pool size", "Budget", "Attempts at each layer");
        assertThat(browser.findElement(By.name("budgetMillis")).getDomAttribute("aria-valuetext"))
                .endsWith(" ms");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"rate\":201}", "{\"rate\":null}", "{\"venue\":\"<b>\"}", "{\"speed\":1}", "[]"})
    void aBadChangeIsRefused(String changes) {
        assertThat(steer(changes).getStatusCode().value()).isEqualTo(400);
    }

    /** Light traffic to a healthy shop with the starter on, whatever an earlier test left. */
    private static void calm() {
        steer("""
                {"starter":true,"rate":10,"queryMillis":0,"poolSize":4,"budgetMillis":2000,
                 "attempts":3,"venue":"HEALTHY"}""");
        eventually(() -> {
            assertThat(List.of(value("rate"), value("budgetMillis"), value("attempts"), value("poolSize")))
                    .containsExactly("10", "2000", "3", "4");
            assertThat(browser.findElement(By.name("starter")).isSelected()).isTrue();
            assertThat(reading("goodput")).isPositive();
        });
    }

    private static void assertStale(String reason) {
        eventually(() -> {
            assertThat(text("#status")).startsWith(reason);
            assertThat(text("#goodput output")).isEqualTo("–");
        });
    }

    private static ResponseEntity<Void> steer(String changes) {
        return server().patch()
                .uri("/controls")
                .contentType(MediaType.APPLICATION_JSON)
                .body(changes)
                .retrieve()
                .onStatus(HttpStatusCode::is4xxClientError, (request, reply) -> {})
                .toBodilessEntity();
    }

    private static String view() {
        return server().get().uri("/view").retrieve().body(String.class);
    }

    private static RestClient server() {
        return RestClient.create("http://127.0.0.1:" + page.getEnvironment().getProperty("local.server.port"));
    }

    private static Object script(String source, Object... arguments) {
        return browser.executeScript(source, arguments);
    }

    private static String value(String control) {
        return browser.findElement(By.name(control)).getDomProperty("value");
    }

    @Test
    void goodputSurvivesASurgeOnlyWithTheStarter() throws IOException {
        browser.findElement(By.id("surge")).click();
        // Twice what one connection can serve: the preset's overload, at a rate that a busy machine can carry.
        browser.findElement(By.name("poolSize")).sendKeys(Keys.HOME);
        browser.findElement(By.name("rate"))
                .sendKeys(Keys.HOME, Keys.RIGHT.toString().repeat(5));
        browser.findElement(By.name("budgetMillis")).sendKeys(Keys.END);
        eventually(() -> {
            assertThat(reading("poolWaitMillis")).isGreaterThan(2500);
            assertThat(text("#goodput output")).isEqualTo("0/s");
        });
        screenshot("surge-off");

        browser.findElement(By.name("starter")).click();
        eventually(() -> {
            assertThat(text("#verdict")).startsWith("Starter on.");
            assertThat(reading("goodput")).isGreaterThan(3);
            assertThat(reading("poolWaitMillis")).isLessThan(2500);
        });
        screenshot("surge-on");
    }

    @Test
    void controlsActOnTheRunningServices() {
        browser.findElement(By.id("storm")).click();
        browser.findElement(By.name("venue")).sendKeys("Healthy");
        browser.findElement(By.name("starter")).click();
        browser.findElement(By.name("budgetMillis")).sendKeys(Keys.END);
        browser.findElement(By.name("poolSize")).sendKeys(Keys.HOME);
        browser.findElement(By.name("queryMillis")).sendKeys(Keys.END);

        // One connection, and half a second for each query.
        eventually(() -> {
            assertThat(reading("goodput")).isBetween(1.0, 3.0);
            assertThat(reading("utilisation")).isGreaterThan(80);
            assertThat(text("#waterfall")).contains("deadline, 2000 ms");
        });

        browser.findElement(By.name("rate")).sendKeys(Keys.HOME);
        eventually(() -> assertThat(text("#status")).startsWith("Paused"));
    }

    private static double reading(String chart) {
        String digits = text("#" + chart + " output").replaceAll("[^0-9.]", "");
        return digits.isEmpty() ? 0 : Double.parseDouble(digits);
    }

    private static String text(String selector) {
        return browser.findElement(By.cssSelector(selector)).getDomProperty("textContent");
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(300))
                .untilAsserted(assertion);
    }

    private static void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }
}
