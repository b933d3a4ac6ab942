package dev.kafkaiddoctor.oracle.cluster;

import static dev.kafkaiddoctor.lab.KafkaRelease.V3_6;
import static dev.kafkaiddoctor.lab.KafkaRelease.V3_9;
import static dev.kafkaiddoctor.lab.KafkaRelease.V4;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Tests that each have a cluster of their own, and run side by side. */
@Execution(ExecutionMode.CONCURRENT)
abstract class Trials {
  static final String STATIC_4 = V4 + ",STATIC";
  static final String STATIC_3_9 = V3_9 + ",STATIC";
  static final String STATIC_3_6 = V3_6 + ",STATIC";
  static final String DYNAMIC_4 = V4 + ",DYNAMIC";
  static final String DYNAMIC_3_9 = V3_9 + ",DYNAMIC";
  static final String ZOOKEEPER_3_9 = V3_9 + ",ZOOKEEPER";
  static final String ZOOKEEPER_3_6 = V3_6 + ",ZOOKEEPER";

  @AutoClose Trial trial;
  private String name;

  @BeforeEach
  void name(TestInfo test) {
    // The cases of one test run side by side, and each needs a folder of its own.
    name =
        test.getTestMethod().orElseThrow().getName()
            + test.getDisplayName().replaceAll("\\W+", "-");
  }

  Trial begin(Topology topology) {
    trial = new Trial(name, topology);
    return trial;
  }
}
