package io.github.deadline.sample.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.deadline.sample.demo.live.LivePage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogType;
import org.springframework.context.ConfigurableApplicationContext;

/** Screenshots go to target/screenshots. */
class LivePageIT {

    @AutoClose("quit")
    private static ChromeDriver browser;

    @AutoClose
    private static ConfigurableApplicationContext page;

    @BeforeAll
    static void openThePage() {
        browser = Browser.open();
        page = LivePage.serve(RunningShops.STOCK.get(), RunningShops.H2.get(), "--server.port=0");
        browser.get("http://127.0.0.1:" + page.getEnvironment().getProperty("local.server.port"));
        eventually(() -> assertThat(reading("goodput")).isPositive());
    }

    /** The page's content security policy makes any outside asset such an error. */
    @AfterEach
    void consoleHasNoErrors() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    }

    @Test
    void retryStormEndsWhenTheStarterComesOn() throws IOException {
        browser.findElement(By.id("storm")).click();
        eventually(() -> assertThat(reading("amplification")).isGreaterThan(3));
        screenshot("storm-off");

        eventually(() -> {
            assertThat(text("#verdict")).startsWith("Starter on. The user got 502");
            assertThat(reading("amplification")).isBetween(0.5, 2.5);
        });
        assertThat(text("#waterfall")).contains("calls the venue", "deadline, 500 ms", "arrived with");
        screenshot("storm-on");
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
            assertThat(reading("goodput")).isZero();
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
