/* A build step: writes rule files as C constants. Usage: embed FILE... > builtin_trees.c */
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "rules/tree.h"

/* The scalars of all files, each once, since keys and many sentences come again and again. */
struct pool {
    struct buf text;
    json_t *offsets;
};

static size_t offset_of(struct pool *pool, const char *text)
{
    if (!json_object_get(pool->offsets, text)) {
        json_object_set_new_nocheck(pool->offsets, text,
                                    json_integer((json_int_t)pool->text.length));
        buf_add(&pool->text, text, strlen(text) + 1);
    }
    return (size_t)json_integer_value(json_object_get(pool->offsets, text));
}

static void print_tree(const struct tree *tree, struct pool *pool)
{
    printf("{\"rules/%s%s\", (const struct node[]){\n",
           strstr(tree->path, "rules/incidents/") ? "incidents/" : "", text_basename(tree->path));
    for (size_t i = 0; i < tree->node_count; i++) {
        const struct node *node = &tree->nodes[i];
        printf("{%u,%u,%u,%zu},\n", node->kind, node->line, node->size,
               node->kind == NODE_SCALAR ? offset_of(pool, tree->text + node->text) : 0);
    }
    printf("{0}}, %zu, builtin_text, %zu},\n", tree->node_count, pool->text.length);
}

static void print_text(const struct buf *text)
{
    printf("const char builtin_text[] = \"");
    for (size_t i = 0; i < text->length; i++) {
        unsigned char byte = text->data[i];
        bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
        printf(plain ? "%c" : "\\%03o", byte);
        if (!byte)
            printf("\"\n\"");
    }
    printf("\";\n");
}

int main(int argc, char **argv)
{
    struct pool pool = {.offsets = json_object()};
    printf("#include \"rules/tree.h\"\n\nextern const char builtin_text[];\n\n"
           "const struct tree builtin_trees[] = {\n");
    for (int i = 1; i < argc; i++) {
        struct tree tree;
        struct error error;
        if (!tree_parse(&tree, argv[i], &error)) {
            fprintf(stderr, "%s\n", error.message);
            exit(1);
        }
        print_tree(&tree, &pool);
        tree_free(&tree);
    }
    printf("{0}};\n\n");
    print_text(&pool.text);
    buf_free(&pool.text);
    json_decref(pool.offsets);
    return fflush(stdout) != 0;
}
