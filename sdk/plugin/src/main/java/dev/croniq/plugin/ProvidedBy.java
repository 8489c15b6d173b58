package dev.croniq.plugin;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says which of the bundled plugins implements an interface, so that whoever needs it can be told what is missing. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface ProvidedBy {
    String value();

    final class Missing {
        private Missing() {}

        /** Ends a sentence that begins with what needs the interface. */
        public static String advice(Class<?> type) {
            ProvidedBy plugin = type.getAnnotation(ProvidedBy.class);
            return "needs the plugin %s; put its jar into the plugins folder, or on the class path"
                    .formatted(plugin == null ? "that implements " + type.getName() : plugin.value());
        }

        public static OperationException refusal(Class<?> type) {
            return new OperationException(501, "missing_plugin", "this " + advice(type));
        }
    }
}
