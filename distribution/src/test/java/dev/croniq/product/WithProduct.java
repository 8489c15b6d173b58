package dev.croniq.product;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a product of its own. */
public abstract class WithProduct {
    protected Path folder;
    protected Product product;

    @BeforeEach
    void unpack(@TempDir Path temporary) {
        folder = temporary;
        product = new Product(folder);
    }

    @AfterEach
    void killWhatIsLeft() {
        product.close();
    }
}
