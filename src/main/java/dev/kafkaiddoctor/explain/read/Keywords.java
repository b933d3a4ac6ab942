package dev.kafkaiddoctor.explain.read;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks for many keywords at once. The text is cut into blocks of four characters, of which any
 * seven characters cover one. So each keyword is indexed by the four blocks in seven of its own.
 */
final class Keywords {
  private static final int BLOCK = 4;

  /** No keyword may be shorter. */
  static final int WINDOW = 2 * BLOCK - 1;

  private static final int SLOT_BITS = 14;

  /** A keyword that has the slot's block at this offset, and the next such. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Link(int index, char[] keyword, int offset, @Nullable Link next) {}

  private final @Nullable Link[] slots = new Link[1 << SLOT_BITS];

  Keywords(List<String> all) {
    List<char[]> keywords = all.stream().map(String::toCharArray).toList();
    int[] uses = new int[slots.length];
    for (char[] keyword : keywords) {
      for (int at = 0; at + BLOCK <= keyword.length; at++) {
        uses[slot(keyword, at)]++;
      }
    }
    for (int index = 0; index < keywords.size(); index++) {
      char[] keyword = keywords.get(index);
      int window = rarestWindow(keyword, uses);
      for (int offset = window; offset < window + BLOCK; offset++) {
        int slot = slot(keyword, offset);
        slots[slot] = new Link(index, keyword, offset, slots[slot]);
      }
    }
  }

  /** What is common among the keywords is common in a log too. */
  private static int rarestWindow(char[] keyword, int[] uses) {
    int best = 0;
    int least = Integer.MAX_VALUE;
    for (int window = 0; window + WINDOW <= keyword.length; window++) {
      int sum = 0;
      for (int at = window; at < window + BLOCK; at++) {
        sum += uses[slot(keyword, at)];
      }
      if (sum < least) {
        least = sum;
        best = window;
      }
    }
    return best;
  }

  /** Leaves in {@code found} the indexes of the keywords in the text, and says if there are any. */
  boolean find(char[] text, int from, int to, BitSet found) {
    found.clear();
    for (int at = from; at + BLOCK <= to; at += BLOCK) {
      for (Link link = slots[slot(text, at)]; link != null; link = link.next) {
        int start = at - link.offset;
        if (start >= from && occursAt(link.keyword, text, start, to)) {
          found.set(link.index);
        }
      }
    }
    return !found.isEmpty();
  }

  private static int slot(char[] text, int at) {
    int block = text[at] << 24 ^ text[at + 1] << 16 ^ text[at + 2] << 8 ^ text[at + 3];
    return (block * 0x9E3779B1) >>> (Integer.SIZE - SLOT_BITS);
  }

  private static boolean occursAt(char[] keyword, char[] text, int start, int to) {
    int end = start + keyword.length;
    return end <= to
        && keyword[0] == text[start]
        && Arrays.equals(keyword, 0, keyword.length, text, start, end);
  }
}
