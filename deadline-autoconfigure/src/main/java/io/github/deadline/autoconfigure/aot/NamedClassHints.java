package io.github.deadline.autoconfigure.aot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.core.io.support.ResourcePatternResolver;

/**
 * The starter finds out what an application has by asking for classes by name, and a native image would deny each one.
 * So every class that is named in full in a string of the starter's code, and is present, gets a hint.
 */
final class NamedClassHints implements RuntimeHintsRegistrar {

    private static final String HINTS = NamedClassHints.class.getPackageName().replace('.', '/');
    private static final Pattern CLASS_NAME = Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w$]*");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        ResourcePatternResolver classPath = new PathMatchingResourcePatternResolver(loader);
        for (String name : names(classPath)) {
            String file = name.replace('.', '/') + ".class";
            if (classPath.getResource("classpath:" + file).exists()) {
                hints.reflection().registerType(TypeReference.of(name));
                // Some are asked for by their file, so as not to load them.
                hints.resources().registerPattern(file);
            }
        }
    }

    private static Set<String> names(ResourcePatternResolver classPath) {
        Names names = new Names();
        try {
            for (String folder : new String[] {"autoconfigure", "http", "internal"}) {
                for (Resource file :
                        classPath.getResources("classpath*:io/github/deadline/" + folder + "/**/*.class")) {
                    ClassReader code = new ClassReader(file.getContentAsByteArray());
                    if (!code.getClassName().startsWith(HINTS)) {
                        code.accept(names, ClassReader.SKIP_DEBUG);
                    }
                }
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return names.found;
    }

    private static final class Names extends ClassVisitor {

        final Set<String> found = new TreeSet<>();

        Names() {
            super(SpringAsmInfo.ASM_VERSION);
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            return new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
                @Override
                public void visitLdcInsn(Object constant) {
                    if (constant instanceof String text) {
                        CLASS_NAME.matcher(text).results().forEach(match -> found.add(match.group()));
                    }
                }
            };
        }
    }
}
