package dev.croniq.runtime.plugins;

import static java.util.Objects.requireNonNull;

import dev.croniq.feature.Build;
import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.pf4j.Plugin;
import org.pf4j.PluginDescriptor;
import org.pf4j.PluginRuntimeException;
import org.pf4j.PluginWrapper;

/**
 * The extensions of the jars in the plugins folder, and of the class path. PF4J only logs a plugin that it cannot load;
 * here that stops start-up, with the plugin's name and the cause.
 */
public final class Plugins implements AutoCloseable {
    private final PluginJars manager = new PluginJars();
    private final List<Class<?>> extensionClasses = new ArrayList<>();
    private final Map<Class<?>, Object> instances = new HashMap<>();

    private Plugins(List<Path> jars) {
        manager.setSystemVersion(Build.CURRENT.version());
        for (Path jar : jars) {
            attempt(jar.toString(), () -> manager.add(jar));
        }
        try {
            manager.resolve();
        } catch (PluginRuntimeException e) {
            throw new SetupException("the Plugin-Dependencies of a plugin are not met: " + e.getMessage(), e);
        }
        for (PluginWrapper plugin : manager.getPlugins()) {
            attempt(plugin.getPluginId(), () -> start(plugin));
        }
    }

    /** @param folder null, or one that does not exist, leaves the class path alone */
    public static Plugins load(@Nullable Path folder) {
        Plugins plugins = new Plugins(jarsIn(folder));
        plugins.findExtensions(null, Plugins.class.getClassLoader());
        return plugins;
    }

    /** For a short command: no other plugin is loaded, unless this one depends on some. */
    public static Plugins loadAlone(@Nullable Path jar) {
        try {
            return new Plugins(jar == null ? List.of() : List.of(jar));
        } catch (SetupException perhapsNeedsOthers) {
            return load(requireNonNull(jar).toAbsolutePath().getParent());
        }
    }

    public static List<Path> jarsIn(@Nullable Path folder) {
        if (folder == null || !Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new SetupException("cannot read the plugins folder %s: %s".formatted(folder, e), e);
        }
    }

    /** Makes an extension that its jar, or with null the class path, does not list among the others. */
    public <T> T create(@Nullable Path jar, String className, Class<T> point) {
        ClassLoader loader = manager.getPlugins().stream()
                .filter(plugin -> plugin.getPluginPath().equals(jar))
                .map(PluginWrapper::getPluginClassLoader)
                .findFirst()
                .orElse(Plugins.class.getClassLoader());
        try {
            return point.cast(create(Class.forName(className, false, loader)));
        } catch (ClassNotFoundException | ClassCastException | LinkageError e) {
            throw new SetupException(
                    "the plugin %s has no %s named %s".formatted(jar, point.getSimpleName(), className), e);
        }
    }

    public List<PluginDescriptor> list() {
        return manager.getPlugins().stream()
                .map(PluginWrapper::getDescriptor)
                .sorted(Comparator.comparing(PluginDescriptor::getPluginId))
                .toList();
    }

    /** A class that implements several extension points has one instance for all of them. */
    public synchronized <T> List<T> extensions(Class<T> point) {
        return extensionClasses.stream()
                .filter(point::isAssignableFrom)
                .map(type -> point.cast(instances.computeIfAbsent(type, this::create)))
                .toList();
    }

    /** @param purpose begins the message that names the plugin, if it is missing */
    public <T> T require(Class<T> point, String purpose) {
        return extensions(point).stream()
                .findFirst()
                .orElseThrow(() -> new SetupException(purpose + " " + ProvidedBy.Missing.advice(point)));
    }

    /** Calls into an extension with its own class loader as the thread's, which is where many libraries look. */
    public static <T> T within(Class<?> extension, Supplier<T> call) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(extension.getClassLoader());
        try {
            return call.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** Lets an extension set itself up. A failure stops start-up, and names its plugin. */
    public void call(Object extension, Runnable setUp) {
        attempt(
                idOf(extension.getClass()),
                () -> within(extension.getClass(), () -> {
                    setUp.run();
                    return extension;
                }));
    }

    /** The id of the plugin that an extension comes from. */
    public String idOf(Class<?> extension) {
        PluginWrapper plugin = manager.whichPlugin(extension);
        return plugin == null ? extension.getName() : plugin.getPluginId();
    }

    @Override
    public void close() {
        manager.stopPlugins();
        manager.unloadPlugins();
    }

    private void start(PluginWrapper plugin) {
        if (plugin.getPluginState().isDisabled()) {
            throw new IllegalStateException("it needs Croniq %s, and this is %s"
                    .formatted(plugin.getDescriptor().getRequires(), Build.CURRENT.version()));
        }
        if (!manager.startPlugin(plugin.getPluginId()).isStarted()) {
            throw new IllegalStateException("it did not start", plugin.getFailedException());
        }
        if (addsNothing(plugin)) {
            throw new IllegalStateException("its jar has no META-INF/extensions.idx, so it would do nothing;"
                    + " compile it with the annotation processor org.pf4j.processor.ExtensionAnnotationProcessor");
        }
        findExtensions(plugin.getPluginId(), plugin.getPluginClassLoader());
    }

    private boolean addsNothing(PluginWrapper plugin) {
        URLClassLoader jar = (URLClassLoader) plugin.getPluginClassLoader();
        return jar.findResource("META-INF/extensions.idx") == null
                && jar.findResource("META-INF/commands.idx") == null
                && plugin.getDescriptor().getPluginClass().equals(Plugin.class.getName())
                && list().stream()
                        .flatMap(other -> other.getDependencies().stream())
                        .noneMatch(needed -> needed.getPluginId().equals(plugin.getPluginId()));
    }

    private void findExtensions(@Nullable String pluginId, ClassLoader loader) {
        for (String name : new TreeSet<>(manager.getExtensionClassNames(pluginId))) {
            try {
                extensionClasses.add(Class.forName(name, false, loader));
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("it lacks its extension class " + name);
            }
        }
    }

    private Object create(Class<?> type) {
        return within(type, () -> {
            try {
                return type.getDeclaredConstructor().newInstance();
            } catch (ReflectiveOperationException | LinkageError e) {
                throw failure(idOf(type), e);
            }
        });
    }

    private static void attempt(String plugin, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | LinkageError e) {
            throw failure(plugin, e);
        }
    }

    private static SetupException failure(String plugin, Throwable fault) {
        Throwable root = fault;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String cause = root instanceof LinkageError || root.getMessage() == null ? root.toString() : root.getMessage();
        if (root instanceof ZipException) {
            cause = "the jar is damaged (%s); copy it again".formatted(cause);
        }
        return new SetupException("the plugin %s cannot be loaded: %s".formatted(plugin, cause), fault);
    }
}
