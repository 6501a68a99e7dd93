FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick -Dmaven.test.skip -pl cli -am package

FROM eclipse-temurin:17-jre
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home hideseek
COPY --from=build /source/cli/target/hideseek/hideseek /opt/hideseek
# Probes come from outside the container, so the endpoints listen on all its addresses.
# The heap follows the container's limit, and leaves room for the JVM's own memory.
ENV PATH=/opt/hideseek/bin:$PATH \
    HIDESEEK_HTTP_PORT=8080 \
    HIDESEEK_HTTP_ADDRESS=0.0.0.0 \
    JAVA_OPTS=-XX:MaxRAMPercentage=60
USER 10001
EXPOSE 8080
ENTRYPOINT ["hideseek"]
CMD ["serve"]
